// Values that the contract's examples share.
export const SESSION_ID = "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10";
export const TURN_ID = "t_9b1f4c27a6d03e58";
export const AT = "2026-01-15T09:30:00.000Z";
export const USAGE = { input_tokens: 1840, output_tokens: 62, cached_tokens: 1710 };
