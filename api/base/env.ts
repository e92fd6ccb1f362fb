/** Environment variables by name, in the shape of `process.env`. */
export type Env = Readonly<Record<string, string | undefined>>;
