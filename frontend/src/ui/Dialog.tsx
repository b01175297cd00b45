import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { useAction } from "./useAction";

type DialogProps = {
  title: ReactNode;
  onClose: () => void;
  /** Fills most of the window, and leaves padding and scrolling to the content. */
  large?: boolean;
  footer?: ReactNode;
  children: ReactNode;
};

/** A modal that is open for as long as it is rendered. Focus returns to where it was. */
export function Dialog({ title, onClose, large, footer, children }: DialogProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={clsx(
            "fixed top-1/2 left-1/2 z-40 flex max-h-[86vh] max-w-[92vw] -translate-1/2 flex-col overflow-hidden",
            "rounded-xl border bg-canvas shadow-2xl outline-none",
            large ? "h-[86vh] w-240" : "w-120",
          )}
        >
          <Radix.Title className="shrink-0 truncate border-b py-3 pr-12 pl-4 font-semibold">{title}</Radix.Title>
          <div className={clsx("min-h-0 flex-1", large ? "flex flex-col" : "overflow-y-auto p-4")}>{children}</div>
          {footer && <div className="flex items-center justify-end gap-2 border-t px-4 py-3">{footer}</div>}
          <Radix.Close
            aria-label="Close"
            className="absolute top-2.5 right-3 rounded-md p-1.25 text-muted hover:bg-fill"
          >
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type ConfirmProps = {
  title: string;
  /** The confirming button's label, such as Delete. */
  action: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
};

/** Asks before something that cannot be undone, and closes once it has succeeded. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps) {
  const [confirm, busy] = useAction(() => onConfirm().then(onClose));
  return (
    <Dialog
      title={title}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" busy={busy} onClick={confirm}>
            {action}
          </Button>
        </>
      }
    >
      <div className="wrap-anywhere">{children}</div>
    </Dialog>
  );
}
