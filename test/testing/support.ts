/** The overrides that these risks suggest, all together. */
export function overridesFor(risks) {
  const overrides = {};
  for (const { tool, path, override } of risks) {
    overrides[tool] ??= { properties: {} };
    overrides[tool].properties[path] = { ...overrides[tool].properties[path], ...override };
  }
  return overrides;
}
