import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { OutboxTray } from "./outbox-tray.tsx";

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own dialog, which holds the focus, closes on Escape and gives the focus back. */
export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // A drag that ends past the edge, as when selecting text, is a click on the backdrop too.
  const press = useRef({ isOnBackdrop: false }).current;
  const notePress = (event: PointerEvent): void => {
    const isOnBackdrop = event.target === dialog.current;
    press.isOnBackdrop = isOnBackdrop && (event.type === "pointerdown" || press.isOnBackdrop);
  };
  const close = (): void => dialog.current?.close();
  const closeOnBackdrop = (event: MouseEvent): void => {
    const isSecondClick = event.detail > 1;
    if (event.target === dialog.current && press.isOnBackdrop && !isSecondClick) close();
  };

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop does what Escape does
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onPointerDown={notePress}
      onPointerUp={notePress}
      onClick={closeOnBackdrop}
    >
      <div class="sheet">
        <div class="sheet-head">
          <h2>{title}</h2>
          <button type="button" class="round" aria-label="Close" onClick={close}>
            <Icon name="close" />
          </button>
        </div>
        {children}
      </div>
      <OutboxTray />
    </dialog>
  );
}
