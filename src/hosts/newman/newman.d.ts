// The part of Newman's library that gatefive uses.
declare module 'newman' {
  /** The options of Postman's runtime, which it reads anew for each request. */
  export interface RuntimeOptions {
    fileResolver: { readFile(source: string, done: (error: null, content: string) => void): void };
    certificates?: { resolveOne(url: unknown): object | undefined };
  }

  interface Events {
    start: { run: { abort(): void; options: RuntimeOptions } };
    beforeItem: object;
    console: { messages: unknown[] };
    request: object;
  }

  interface Run {
    on<Name extends keyof Events>(
      name: Name,
      listener: (error: NodeJS.ErrnoException | null, event: Events[Name]) => void,
    ): void;
    summary: { environment: { set(name: string, value: string): void } };
  }

  const newman: { run(options: object, done: (error: Error | null) => void): Run };
  export default newman;
}
