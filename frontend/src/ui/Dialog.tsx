import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Modal } from "./Modal";
import { useAction } from "./useAction";

type DialogProps = {
  title: ReactNode;
  onClose: () => void;
  /** Fills most of the window, and leaves padding and scrolling to the content. */
  large?: boolean;
  /** Like `large`, but only as tall as its content. */
  wide?: boolean;
  footer?: ReactNode;
  children: ReactNode;
};

export function Dialog({ title, onClose, large, wide, footer, children }: DialogProps) {
  return (
    <Modal
      onClose={onClose}
      className={clsx("top-1/2 -translate-y-1/2", large ? "h-[86vh] w-240" : wide ? "w-170" : "w-120")}
    >
      <Radix.Title dir="auto" className="shrink-0 truncate text-left border-b py-3 pr-12 pl-4 font-semibold">
        {title}
      </Radix.Title>
      <div className={clsx("min-h-0 flex-1", large || wide ? "flex flex-col" : "overflow-y-auto p-4")}>{children}</div>
      {footer && <div className="flex items-center justify-end gap-2 border-t px-4 py-3">{footer}</div>}
      <Radix.Close aria-label="Close" className="absolute top-2.5 right-3 rounded-md p-1.25 text-muted hover:bg-fill">
        <X />
      </Radix.Close>
    </Modal>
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
