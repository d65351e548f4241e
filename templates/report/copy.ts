const CONFIRMATION_TIME = 2500;

/** Puts a button above each command and block of config. */
export function addCopyButtons(parent: Element): void {
  for (const block of parent.querySelectorAll('.copyable')) {
    const button = Object.assign(document.createElement('button'), { className: 'copy', textContent: 'Copy' });
    button.setAttribute('aria-live', 'polite');
    let timer: ReturnType<typeof setTimeout> | undefined;
    button.addEventListener('click', async () => {
      button.textContent = await copy(block);
      clearTimeout(timer);
      timer = setTimeout(() => button.replaceChildren('Copy'), CONFIRMATION_TIME);
    });
    block.before(button);
  }
}

/** Returns what to tell the user. A page that is served over plain HTTP has no clipboard. */
async function copy(block: Element): Promise<string> {
  try {
    await navigator.clipboard.writeText(block.textContent ?? '');
    return 'Copied';
  } catch {
    getSelection()?.selectAllChildren(block);
    return 'Selected: press Ctrl+C';
  }
}
