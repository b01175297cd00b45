import { type ComponentType, useEffect, useState } from "react";

/**
 * A component whose code is loaded when it is first drawn, so that start-up does not pay for it. React's own `lazy`
 * would keep the stand-in on the screen for 300 ms, however soon the code came.
 */
export function deferred<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  StandIn: ComponentType<Props> = () => null,
): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;
  return function Deferred(props) {
    const [{ Component, error }, settle] = useState<{ Component?: ComponentType<Props>; error?: Error }>({
      Component: loaded,
    });
    useEffect(() => {
      if (Component) return;
      load().then(
        (component) => {
          loaded = component;
          settle({ Component: component });
        },
        (cause: unknown) => settle({ error: new Error("A part of Drover did not load. Reload the page.", { cause }) }),
      );
    }, [Component]);
    if (error) throw error;
    return Component ? <Component {...props} /> : <StandIn {...props} />;
  };
}
