import { expect, test } from "vitest";
import { isPublicAddress } from "../../api/base/public-address.ts";

const PRIVATE = `0.0.0.0 0.1.2.3 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254
  100.64.0.1 100.100.100.200 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0
  fc00::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1::
  2001::1 2001:db8::1 not-an-address`;
const PUBLIC = "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808";

test("local, private and reserved addresses are not public, in any spelling", () => {
  expect(PRIVATE.split(/\s+/).filter(isPublicAddress)).toEqual([]);
});

test("internet addresses are public", () => {
  expect(PUBLIC.split(" ").filter((address) => !isPublicAddress(address))).toEqual([]);
});
