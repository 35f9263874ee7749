/**
 * English function words. Those that tell one tool from another are left searchable: `up` and `down`, `out`, `off`,
 * `all`, `before` and `after`.
 */
export const STOP_WORDS = /* @__PURE__ */ wordSet([
  // Articles and determiners
  "a an the this that these those any some each every either neither both such other another own same no",
  "few many much more most several",
  // Pronouns
  "i me my mine myself we us our ours ourselves you your yours yourself yourselves",
  "he him his himself she her hers herself it its itself they them their theirs themselves",
  "anyone anything someone something everyone everything",
  // Question words
  "what which who whom whose when where why how whether",
  // Auxiliaries
  "am is are was were be been being do does did doing have has had having",
  "can cannot could may might must shall should will would",
  // What an apostrophe leaves behind
  "s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn",
  // Prepositions
  "about across against along among around as at between by during for from in into of on onto over per",
  "through to toward towards under until upon via with within without",
  // Conjunctions
  "and or but nor so if then than because while although though unless",
  // Adverbs
  "not also again just only very too quite really here there please",
]);

function wordSet(lines: string[]): ReadonlySet<string> {
  return new Set(lines.join(" ").split(" "));
}
