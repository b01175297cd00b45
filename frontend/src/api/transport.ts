import { bridge } from "./desktop";

const tokenKey = "drover.token";

/** Takes the token that `drover serve` put in the address, and keeps it for this tab only. */
function browserToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.setItem(tokenKey, token);
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem(tokenKey);
}

async function overHTTP(request: Request): Promise<Response> {
  request.headers.set("Authorization", `Bearer ${browserToken()}`);
  return fetch(request).catch((cause: unknown) => {
    throw new Error("Drover cannot be reached. Check that drover serve is still running.", { cause });
  });
}

/** Sends a request to the engine, through the desktop's bridge if there is one. */
export async function transport(request: Request): Promise<Response> {
  if (!bridge) return overHTTP(request);
  const id = crypto.randomUUID();
  const { pathname, search } = new URL(request.url);
  const text = await request.text();
  request.signal.throwIfAborted();
  request.signal.addEventListener("abort", () => bridge?.Cancel(id));
  const { status, body } = await bridge.Request(id, request.method, pathname + search, text);
  return new Response(body || null, { status });
}
