import ipaddr from "ipaddr.js";

/** Whether an IP address is on the open internet: not this machine, a private network or a reserved range. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === "unicast";
  // These two carry an IPv4 address in their last bytes; a network with only IPv6 reaches all of IPv4 through NAT64.
  if (
    parsed.match(ipaddr.IPv6.parseCIDR("::ffff:0:0/96")) ||
    parsed.match(ipaddr.IPv6.parseCIDR("64:ff9b::/96"))
  ) {
    return isPublicAddress(parsed.toByteArray().slice(12).join("."));
  }
  return parsed.range() === "unicast" && parsed.match(ipaddr.IPv6.parseCIDR("2000::/3"));
}
