declare module "kafkajs-snappy" {
  export default function codec(): object;
}

declare module "lz4js" {
  const lz4: { decompress: (frame: Uint8Array) => Uint8Array };
  export default lz4;
}

declare module "crc-32/crc32c.js" {
  const crc32c: { buf: (bytes: Uint8Array) => number };
  export default crc32c;
}
