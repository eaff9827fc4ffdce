// The log of what has happened, and the chat. Both have the newest first.

import type { FormEvent } from 'react';
import type { ChatMessage, Match } from 'takt-client';

import { inPlainWords, sentence } from './server';
import type { Followed } from './useMatch';

export function Log({ story }: Pick<Followed, 'story'>) {
  return (
    <section className="panel">
      <h2 id="log-title">What has happened</h2>
      <div id="log" className="scroll" role="log" aria-labelledby="log-title" tabIndex={0}>
        {story.length === 0 && <p className="quiet">Nothing yet.</p>}
        {[...story].reverse().map(({ tick, sentences }) => (
          <p key={tick}>{sentences.map(sentence).join(' ')}</p>
        ))}
      </div>
    </section>
  );
}

export function Chat({ match, chat, maySpeak, notify }: { match: Match; chat: ChatMessage[]; maySpeak: boolean; notify: (notice: string) => void }) {
  const send = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const input = event.currentTarget.elements[0] as HTMLInputElement;
    const text = input.value;
    input.value = '';
    match.chat(text).catch((error) => {
      input.value ||= text;
      notify(inPlainWords(error));
    });
  };
  return (
    <section className="panel">
      <h2 id="chat-title">Chat</h2>
      {maySpeak && <form className="list" onSubmit={send}><input name="chat" aria-label="Message" required maxLength={600} autoComplete="off" /><button>Send</button></form>}
      <div id="chat" className="scroll" role="log" aria-labelledby="chat-title" tabIndex={0}>
        {[...chat].reverse().map((message) => <p key={message.number}><b>{message.player ?? message.seat}:</b> {message.text}</p>)}
      </div>
    </section>
  );
}
