import { Component, type ReactNode } from "react";
import { messageOf } from "@/api";
import { ErrorState } from "@/ui";

/** Turns a page that fails to draw into a message, where React would leave the whole window blank. */
export class Crashable extends Component<{ children: ReactNode }, { failure?: string }> {
  state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  render() {
    if (this.state.failure === undefined) return this.props.children;
    const message = `Your chats are safe, and work in progress goes on. The cause: ${this.state.failure}`;
    return <ErrorState title="This page could not be drawn" message={message} onRetry={() => location.reload()} />;
  }
}
