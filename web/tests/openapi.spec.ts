import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "./fixtures";

interface Operation {
  requestBody?: { content: Record<string, { examples: Record<string, { value: object }> }> };
}

const description = JSON.parse(readFileSync("../src/server/openapi.json", "utf8"));
const paths: Record<string, Record<string, Operation>> = description.paths;
const ajv = new Ajv2020({ strict: false, allErrors: true }).addSchema(description, "api");

/** Its schemas allow no other keys, so a key that the file lacks fails too. */
function conforms(value: unknown, ...place: string[]): void {
  const pointer = place.map((part) => part.replaceAll("/", "~1")).join("/");
  const valid = ajv.validate(`api#/${pointer}/content/application~1json/schema`, value);
  expect(valid ? "" : ajv.errorsText()).toBe("");
}

test("the server carries the description", async ({ request }) => {
  expect(await (await request.get("/api/v1/openapi.json")).json()).toEqual(description);
});

for (const [path, { post }] of Object.entries(paths)) {
  test(`${path} is as described`, async ({ request, server }) => {
    const url = `/api/v1${path}`;
    const foreign = await request.get(url, { headers: { Origin: "http://localhost:1" } });
    expect(foreign.status()).toBe(403);
    conforms(await foreign.json(), "components", "responses", "Forbidden");
    if (!post) {
      conforms(await (await request.get(url)).json(), "paths", path, "get", "responses", "200");
      return;
    }

    for (const games of ["/game/export/abcd1234", "/api/games/user/Ann"])
      server.served.set(games, "1. e4 e5 *");
    const examples = Object.values(post.requestBody?.content["application/json"]?.examples ?? {});
    expect(examples).not.toEqual([]);
    for (const { value } of examples) {
      conforms(value, "paths", path, "post", "requestBody");
      const answer = await request.post(url, { data: value });
      expect(answer.status(), await answer.text()).toBe(200);
      conforms(await answer.json(), "paths", path, "post", "responses", "200");
    }

    // An unknown key is answered with the known ones, which must be those of the file.
    const refused = await request.post(url, { data: { qqqqqqqqqqqq: 1 } });
    expect(refused.status()).toBe(400);
    const refusal = await refused.json();
    conforms(refusal, "components", "responses", "BadInput");
    const { properties } =
      path === "/predict"
        ? description.components.schemas.Question
        : description.paths[path].post.requestBody.content["application/json"].schema;
    const known = refusal.error.replace(/^.*choose from: /, "").split(", ");
    expect(known.toSorted()).toEqual(Object.keys(properties).toSorted());
  });
}
