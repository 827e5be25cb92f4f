/** The engine's clock calls this where it exists, which is in Node. */
interface MessagePort {
  ref?(): void;
}
