import createClient from "openapi-fetch";
import type { ErrorModel, paths } from "./schema.gen";
import { transport } from "./transport";

/** A route that the window's own process answers, so it is not in the engine's description. */
type ClientPaths = {
  "/api/client": { get: { responses: { 200: { content: { "application/json": { workspace: string } } } } } };
};

export const api = createClient<paths & ClientPaths>({ fetch: transport });

type Outcome<Data> = { data?: Data; error?: ErrorModel | string; response: Response };

/** Gives a call's data, or throws the message that the engine wrote for the user: `await call(api.GET(…))`. */
export async function call<Data>(pending: Promise<Outcome<Data>>): Promise<Data> {
  const { data, error, response } = await pending;
  if (response.ok) return data as Data;
  throw new Error(explain(error) || `Drover answered with status ${response.status}. Try again.`);
}

function explain(error: ErrorModel | string = ""): string {
  if (typeof error === "string") return error.trim();
  const causes = error.errors?.map(({ location, message }) => (location ? `${location}: ${message}` : message));
  return causes?.join("; ") || (error.detail ?? "");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
