import ipaddr from "ipaddr.js";

/** These end in an IPv4 address. A network with only IPv6 reaches IPv4 through the second. */
const IPV4_CARRIERS = ["::ffff:0:0/96", "64:ff9b::/96"];
const GLOBAL_IPV6 = "2000::/3";

/** Whether an IP address is on the open internet: not this machine, private or reserved. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;

  const parsed = ipaddr.parse(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === "unicast";

  const isIn = (range: string): boolean => parsed.match(ipaddr.IPv6.parseCIDR(range));
  if (IPV4_CARRIERS.some(isIn)) return isPublicAddress(parsed.toByteArray().slice(12).join("."));

  return parsed.range() === "unicast" && isIn(GLOBAL_IPV6);
}
