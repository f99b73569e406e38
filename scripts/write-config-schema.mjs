// Writes docs/config.schema.json from the schema that checks config files.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { settingsSchema } from "../dist/store/config/schema.js";

const schema = z.toJSONSchema(settingsSchema, { target: "draft-7" });
writeFileSync(new URL("../docs/config.schema.json", import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
