import assert from "node:assert/strict";
import { test } from "node:test";
import { changes, get, isConnected, send, sessionExpiries, urlOf } from "../src/api/client";

function respond(context, status, body) {
  context.mock.method(globalThis, "fetch", async () => Response.json(body, { status }));
}

test("a user's text stays one value in the path and in the query", () => {
  assert.equal(
    urlOf("/runs/{run}/jobs/{job}/log/matches", { run: 1, job: "a/b?c#d", text: "x&y=z", offset: undefined }),
    "/api/v1/runs/1/jobs/a%2Fb%3Fc%23d/log/matches?text=x%26y%3Dz",
  );
});

test("a name that a browser would read as another folder is refused", () => {
  assert.throws(() => urlOf("/projects/{project}", { project: ".." }), { status: 400 });
});

test("an error carries the server's message and code, and counts as no change", async (context) => {
  respond(context, 409, { error: "The files are gone.", code: "MISSING_FILES" });
  const before = changes.value;
  await assert.rejects(send("post", "/runs/{run}/retry", { run: 1 }), {
    status: 409,
    message: "The files are gone.",
    code: "MISSING_FILES",
  });
  assert.equal(changes.value, before);
});

test("a 401 reports that the session has ended", async (context) => {
  respond(context, 401, { error: "Log in." });
  const before = sessionExpiries.value;
  await assert.rejects(get("/me", {}));
  assert.equal(sessionExpiries.value, before + 1);
});

test("a standby's answer counts as an outage until the next success", async (context) => {
  respond(context, 503, {});
  await assert.rejects(get("/me", {}), { message: "The server answered 503." });
  assert.equal(isConnected.value, false);
  respond(context, 200, { name: "ann" });
  assert.deepEqual(await get("/me", {}), { name: "ann" });
  assert.equal(isConnected.value, true);
});
