import { expect, test } from "vitest";
import { MaskedStream, SecretMask } from "../../api/base/secret-mask.ts";

const KEY = "sk-test-4f9a1c77e0b2d6358a41c";
const LONGER = `${KEY}-and-more`;
const ACCENTED = "pässwörd-(1+1)-über-alles";
const TOKEN = `chi_${"0123456789abcdef".repeat(4)}`;

const mask = new SecretMask([
  { name: "KEY", value: KEY },
  { name: "LONGER", value: LONGER },
  { name: "ACCENTED", value: ACCENTED },
  { name: "STAND_IN", value: "EMPTY" },
  { name: "SHORT", value: "fifteen-letters" },
]);

const TEXT = `é ${KEY}${KEY} sk-test-other ${LONGER}\n${ACCENTED}=${TOKEN}; EMPTY fifteen-letters sk-`;
const MASKED =
  "é [secret: KEY][secret: KEY] sk-test-other [secret: LONGER]\n" +
  "[secret: ACCENTED]=[secret: chi token]; EMPTY fifteen-letters sk-";

function stream(pieces) {
  const masked = new MaskedStream(mask);
  return Buffer.concat([...pieces.map((piece) => masked.write(piece)), masked.end()]);
}

test("secrets are masked, and stand-ins and short values are not", () => {
  expect(mask.maskText(TEXT)).toBe(MASKED);
});

test("a secret that was cut short is masked too", () => {
  expect(mask.maskText(`${KEY.slice(0, 20)}…`)).toBe("[secret: KEY]…");
});

test("a stream is masked wherever it is split", () => {
  const bytes = Buffer.from(TEXT);

  for (let at = 0; at <= bytes.length; at++) {
    expect(String(stream([bytes.subarray(0, at), bytes.subarray(at)]))).toBe(MASKED);
  }
  expect(String(stream([...bytes].map((byte) => Buffer.of(byte))))).toBe(MASKED);
});

test("bytes that are no text pass unchanged", () => {
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

  expect(stream([bytes.subarray(0, 100), bytes.subarray(100)])).toEqual(bytes);
});
