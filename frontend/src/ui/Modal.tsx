import clsx from "clsx";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";

type ModalProps = { onClose: () => void; className: string; children: ReactNode };

/**
 * A box over the window that is open for as long as it is rendered. Its children include a Radix title. The focus
 * returns to where it was, unless something else has taken it.
 */
export function Modal({ onClose, className, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  function returnFocus() {
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  }
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
          className={clsx(
            "fixed left-1/2 z-40 flex max-h-[86vh] max-w-[92vw] -translate-x-1/2 flex-col overflow-hidden",
            "rounded-xl border bg-canvas shadow-2xl outline-none",
            className,
          )}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
