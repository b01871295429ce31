// A tool's input as JSON Schema, by the project's own Zod.

import { preload } from "./graph.ts";
import { root } from "./paths.ts";

const { dirname, join } = process.getBuiltinModule("node:path");

type JsonSchema = Record<string, unknown>;

/** As much of Zod 4 as is used here. */
interface Schema {
  _zod?: {
    def: { type: string; defaultValue?: unknown; entries?: object; shape?: Record<string, Schema> };
    optin?: string;
  };
  "~standard"?: { jsonSchema?: { input(options: object): JsonSchema } };
}

interface SchemaNode {
  zodSchema: Schema;
  jsonSchema: JsonSchema;
}

const BOUND = /^((exclusiveM|m)(in|ax)(imum|Length|Items)|multipleOf)$/;
const TARGET = "draft-2020-12";
const OPTIONS = { unrepresentable: "any", override };

/** `null` for Zod 3, and for what is no schema. */
export function inputSchema(input: unknown, file: string): JsonSchema | null {
  const schema = input as Schema | null;
  if (!schema?._zod && !schema?.["~standard"]?.jsonSchema) return null;
  try {
    const { $schema: _, ...json } = convert(schema, file);
    return JSON.parse(JSON.stringify(json, withoutNoise));
  } catch {
    return fieldByField(schema, file);
  }
}

/** Loads Zod and runs its converter once, which is nearly all the cost of the first tool. */
export async function warmUpZod(): Promise<void> {
  try {
    const { z } = await preload("zod");
    const dummy = z.object({ a: z.number().int().max(9).default(1) }).extend({
      b: z.string().min(1).describe("b"),
      c: z.array(z.enum(["c"])).optional(),
      d: z.boolean().nullable(),
    });
    inputSchema(dummy, join(root, "tool.ts"));
  } catch {
    // The project has no Zod, or the tool that imports it will say what is wrong.
  }
}

function convert(schema: Schema, file: string): JsonSchema {
  const standard = schema["~standard"]?.jsonSchema;
  if (standard) return standard.input({ target: TARGET, libraryOptions: OPTIONS });
  // Zod before 4.2, and zod/mini, have the converter only in their core.
  const core = require(Bun.resolveSync("zod/v4/core", dirname(file)));
  return core.toJSONSchema(schema, { ...OPTIONS, target: TARGET, io: "input" });
}

/** One field that makes the converter throw must not erase the others. */
function fieldByField(schema: Schema, file: string, depth = 0): JsonSchema | null {
  try {
    const fields = Object.entries(schema._zod?.def.shape ?? {});
    if (fields.length === 0 || depth > 4) return null;
    const properties = fields.map(([name, field]) => {
      try {
        const { $schema: _, ...json } = convert(field, file);
        const text = JSON.stringify(json, withoutNoise);
        // A reference would now point into the wrong document.
        return [name, text.includes('"$ref"') ? {} : JSON.parse(text)];
      } catch {
        return [name, fieldByField(field, file, depth + 1) ?? {}];
      }
    });
    const required = fields.filter(([, field]) => !field._zod?.optin).map(([name]) => name);
    const json = { type: "object", properties: Object.fromEntries(properties) };
    return required.length > 0 ? { ...json, required } : json;
  } catch {
    return null;
  }
}

function override(node: SchemaNode): void {
  dropUnstableDefault(node);
  if (hasBlank(node.zodSchema._zod?.def.entries ?? {})) delete node.jsonSchema.enum;
}

/** Whether the value holds something that JSON would turn into `null`. */
function hasBlank(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || !value) return value === undefined || Number.isNaN(value);
  return depth < 8 && Object.values(value).some((inner) => hasBlank(inner, depth + 1));
}

/**
 * Drops a default that differs on each call, is a path in this checkout, or is not a finite number.
 */
function dropUnstableDefault(node: SchemaNode): void {
  const definition = node.zodSchema._zod?.def;
  if (!definition || !("defaultValue" in definition)) return;
  const value = definition.defaultValue;
  const local = typeof value === "string" && value.startsWith(root);
  if (!local && !hasBlank(value) && Bun.deepEquals(value, definition.defaultValue)) return;
  delete node.jsonSchema.default;
  delete node.jsonSchema._prefault;
}

/** Zod gives every integer the bounds of a safe one. A bound that is NaN says nothing. */
function withoutNoise(key: string, value: unknown): unknown {
  const implied =
    (key === "minimum" && value === Number.MIN_SAFE_INTEGER) ||
    (key === "maximum" && value === Number.MAX_SAFE_INTEGER);
  const blank = (value === null || Number.isNaN(value)) && BOUND.test(key);
  return implied || blank ? undefined : value;
}
