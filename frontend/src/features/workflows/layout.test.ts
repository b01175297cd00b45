import { expect, test } from "vitest";
import { directDependencies, rowsOf } from "./layout";

const step = (id: string, ...depends_on: string[]) => ({ id, depends_on });

test("a step lies below all that it depends on, and implied edges are left out", () => {
  const last = step("d", "a", "c");
  const steps = [last, step("a"), step("b"), step("c", "a", "b")];
  expect(rowsOf(steps).map((row) => row.map(({ id }) => id))).toEqual([["a", "b"], ["c"], ["d"]]);
  expect(directDependencies(last, steps)).toEqual(["c"]);
});

test("a draft with a cycle or an unknown step still shows every step", () => {
  expect(rowsOf([step("a", "b"), step("b", "a"), step("c", "nothing")]).flat()).toHaveLength(3);
});
