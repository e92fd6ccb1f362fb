export { renderUnicodeCompact as qrCode } from "uqr";
