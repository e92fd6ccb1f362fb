import type { Image, Message } from "chi-sdk";
import type { VNode } from "preact";
import { Icon } from "../content/icon.tsx";
import { useObjectUrl } from "../content/picture.tsx";
import { Problem } from "../content/problem.tsx";
import { useLoaded } from "../state/use-loaded.ts";
import { useSession } from "./session-context.ts";

/** An `<img>` cannot send a token, so the page fetches the bytes itself. */
function StoredImage({
  image: { id: image_id, mime, name, width, height },
}: {
  image: Image;
}): VNode {
  const { chi, path } = useSession();
  const { value, error } = useLoaded(
    async (signal) => {
      const input = { path: { ...path, image_id }, signal };
      return new Blob([await chi.call("get", "/v1/sessions/{id}/images/{image_id}", input)], {
        type: mime,
      });
    },
    [image_id],
  );
  const url = useObjectUrl(value);
  if (error) return <Problem text={`${name}: ${error}`} />;

  return (
    <a href={url} target="_blank" rel="noopener">
      <img src={url} alt={name || "An image"} width={width} height={height} />
    </a>
  );
}

export function Images({ images = [] }: { images: Image[] | undefined }): VNode | null {
  if (images.length === 0) return null;

  return (
    <div class="images">
      {images.map((image) => (
        <StoredImage key={image.id} image={image} />
      ))}
    </div>
  );
}

export function AttachedFiles({ files = [] }: { files: Message["files"] }): VNode {
  return (
    <>
      {files.map(({ id, name }) => (
        <p key={id} class="muted">
          <Icon name="file" /> {name}
        </p>
      ))}
    </>
  );
}
