import { sha256 as digest } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** 32-bit FNV-1a over UTF-16 code units. Stored names and ids are made from it, so it must never change. */
export function fnv1a(text: string, prime = 0x01000193): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), prime);
  return value >>> 0;
}

/** SHA-256 of the text's UTF-8, in hexadecimal, for where a collision would do harm. Web Crypto is asynchronous. */
export function sha256(text: string): string {
  return bytesToHex(digest(utf8ToBytes(text)));
}
