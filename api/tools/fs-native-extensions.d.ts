declare module "fs-native-extensions" {
  export function listAttrs(fd: number): Promise<string[]>;
}
