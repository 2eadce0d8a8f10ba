// The model files that a user has added to the static site. Each is a copy of a file of their own.
import { openDB } from "idb";

const open = async () =>
  openDB("hunch-models", 1, { upgrade: (database) => database.createObjectStore("files") });

export async function storedModels(): Promise<File[]> {
  return (await open()).getAll("files");
}

export async function storeModel(name: string, file: File): Promise<void> {
  await (await open()).put("files", new File([file], name), name);
}
