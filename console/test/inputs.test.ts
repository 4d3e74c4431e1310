import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const api = JSON.parse(readFileSync("../cnf/baseline/openapi.json", "utf8"));
const source = readdirSync("src", { recursive: true })
  .filter((file) => /(?<!\.d)\.tsx?$/.test(file))
  .map((file) => readFileSync(`src/${file}`, "utf8"))
  .join("\n");

/** A parcel is the plan of a MapReduce job, which only Hadoop's client can make. */
const NOT_FOR_PEOPLE = ["sendParcel"];

function membersOf(schema = {}) {
  const { properties = {}, items } = schema.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema;
  return items
    ? membersOf(items)
    : Object.entries(properties).flatMap(([name, member]) => [name, ...membersOf(member)]);
}

const changes = Object.entries(api.paths)
  .flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })))
  .filter(({ method, operationId }) => method !== "get" && !NOT_FOR_PEOPLE.includes(operationId));

// These compare names. They catch an addition to the API that the console has not heard of.
test("the console names every route that changes something", () => {
  const isNamed = (path) =>
    source.includes(`"${path}"`) || source.includes(`\${SCHEDULE}/${path.split("/schedules/{name}/")[1]}\``);
  assert.deepEqual(
    changes.map(({ path }) => path).filter((path) => !isNamed(path)),
    [],
  );
});

test("the console names every member of those routes' inputs", () => {
  const members = changes.flatMap(({ parameters = [], requestBody }) => [
    ...parameters.map(({ name }) => name),
    ...membersOf(requestBody?.content["application/json"]?.schema),
  ]);
  assert.ok(members.includes("needsSuccess"));
  assert.deepEqual(
    members.filter((name) => !new RegExp(`\\b${name}\\b`).test(source)),
    [],
  );
});
