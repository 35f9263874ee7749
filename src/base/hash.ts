/**
 * 32-bit FNV-1a over UTF-16 code units. Web Crypto is asynchronous, and nothing here needs a secure hash. Stored names
 * and ids are made from it, so it must never change.
 */
export function fnv1a(text: string, prime = 0x01000193): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), prime);
  return value >>> 0;
}
