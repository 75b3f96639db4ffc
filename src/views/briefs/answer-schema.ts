export interface ObjectSchema<Properties> {
  type: "object";
  properties: Properties;
  required: string[];
  additionalProperties: false;
}

/** The JSON Schema of an object in a model's answer. Every key is required, as OpenAI's strict mode wants. */
export function strict<Properties extends Record<string, object>>(properties: Properties): ObjectSchema<Properties> {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

export function listOf(properties: Record<string, object>): object {
  return { type: "array", items: strict(properties) };
}
