import type { Token } from "marked";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { CopyButton } from "./copy-button.tsx";
import { parseBlocks, renderBlock } from "./safe-markdown.ts";

function Block({ block }: { block: Token }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.replaceChildren(renderBlock(block)), [block.raw]);
  if (block.type !== "code") return <div ref={holder} />;

  return (
    <div class="code">
      <div class="code-head">
        <span>{block.lang?.split(/\s/)[0] || "text"}</span>
        <CopyButton text={block.text} label="Copy the code" />
      </div>
      <div ref={holder} />
    </div>
  );
}

export function Markdown({ text }: { text: string }): VNode {
  return useMemo(() => {
    const blocks = parseBlocks(text)?.map((block, place) => <Block key={place} block={block} />);
    return <div class="markdown">{blocks ?? <p class="typed">{text}</p>}</div>;
  }, [text]);
}
