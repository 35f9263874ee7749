import { createToolset } from "toolwire";
import { expect } from "vitest";

export const tools = ["get_page", "save_page"].map((name) => ({
  name,
  inputSchema: { type: "object", properties: { page: { type: "integer" } }, required: ["page"] },
}));
export const page = (number, fields = {}) => ({ name: "get_page", arguments: { page: number }, ...fields });

/** Takes one step, and checks that it is pure. `ran` is the page of each call that reached the server. */
export async function stepOn(profile, response, options = {}) {
  const before = JSON.stringify(response);
  const take = async () => {
    const ran = [];
    const execute = ({ arguments: { page } }) => ({
      content: [{ type: "text", text: `page ${page}, run ${ran.push(page)}` }],
    });
    return { ...(await createToolset(tools, profile, options).step(response, execute)), ran };
  };
  const step = await take();
  expect(await take()).toStrictEqual(step);
  expect(JSON.stringify(response)).toBe(before);
  return step;
}
