// The page for creating and playing matches. All that comes from the server goes in as text.
// A seat's token is in the fragment of its link, which a browser sends to nobody.
'use strict';

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const row = (head, ...cells) =>
  element('tr', {}, element('th', {}, head), ...cells.map((cell) => element('td', {}, cell)));

function complain(text) {
  byId('problem').textContent = text;
}

// A number with more digits than a double holds is kept as it was typed, where the browser can.
const parse = (text) => JSON.parse(text, (key, value, context) =>
  (typeof value === 'number' && context && context.source.length > 15 ? context.source : value));

// Another site's page cannot send Takt-Page, so the server knows its own behind any proxy.
// Authorization is left to the browser, which may need it to log in to that proxy.
async function request(path, token, options) {
  const headers = { 'Takt-Page': '1', 'Takt-Token': token || '' };
  const response = await fetch(path, { headers, ...options });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

// Fields

function control(field, value) {
  const choices = field.values || (field.type === 'bool' && ['false', 'true']);
  const node = choices
    ? element('select', {}, ...choices.map((choice) => element('option', {}, choice)))
    : element('input', { placeholder: field.type === 'entity' ? 'name' : field.type });
  node.name = field.name;
  if (value !== undefined && value !== null) {
    node.value = typeof value === 'object' ? JSON.stringify(value) : value;
  }
  return element('label', {}, `${field.name} `, node, element('small', {}, field.help || ''));
}

// Numbers go as text, which the server reads exactly.
function valuesIn(container, fields) {
  const controls = container.querySelectorAll('input, select');
  return Object.fromEntries(fields.map((field, i) => {
    const text = controls[i].value;
    if (field.type === 'string') return [field.name, text];
    return [field.name, /^\s*[[{]/.test(text) ? parse(text) : text || null];
  }));
}

// The lobby

function showLobby(models) {
  const chosen = () => models[byId('model').selectedIndex];
  const describe = () => {
    byId('summary').textContent = chosen().summary;
    byId('parameters').replaceChildren(...chosen().parameters.map((each) => control(each, each.default)));
  };
  byId('model').append(...models.map((model) => element('option', {}, model.name)));
  byId('model').onchange = describe;
  describe();
  byId('create').onsubmit = (event) => {
    event.preventDefault();
    create(chosen()).catch((error) => {
      if (error.status === 401) byId('admin').hidden = false;
      complain(error.message);
    });
  };
  byId('lobby').hidden = false;
}

async function create(model) {
  const body = { model: model.name, parameters: valuesIn(byId('parameters'), model.parameters) };
  if (byId('bots').value) body.bots = byId('bots').value;
  const admin = byId('admin-token').value.trim();
  const made = await request('v1/matches', admin, { method: 'POST', body: JSON.stringify(body) });
  const link = (name, fragment) => {
    const href = new URL(`#${new URLSearchParams({ match: made.id, ...fragment })}`, location).href;
    return row(name, element('a', { href, target: '_blank' }, href));
  };
  const seats = Object.entries(made.players).map(([name, token]) => link(name, { token }));
  byId('links').replaceChildren(...seats, link('spectators', {}));
  byId('made').hidden = false;
  complain('');
}

// A view

function spell(value, names, nested) {
  if (value === null) return 'none';
  if (typeof value !== 'object') return names.get(value) || String(value);
  if (Array.isArray(value)) return `[${value.map((each) => spell(each, names, true)).join(', ')}]`;
  const text = Object.entries(value).map(([key, each]) => `${key}: ${spell(each, names, true)}`).join(', ');
  return nested ? `(${text})` : text;
}

function statusOf(view, names) {
  const outcome = view.world.resources.Outcome;
  if (view.over && outcome && outcome.winners) {
    const winners = outcome.winners.map((winner) => spell(winner, names)).join(' and ');
    return `${winners ? `${winners} won` : 'A draw'}${outcome.reason ? `: ${outcome.reason}` : ''}.`;
  }
  if (view.over) return 'The match is over.';
  if (view.to_act.includes(view.you)) return 'Your move.';
  return view.to_act.length ? `Waiting for ${view.to_act.join(', ')}.` : '';
}

function connect4Board(view, act) {
  const rows = view.world.resources.Board.rows;
  return rows[0].map((unused, i) => {
    const discs = rows.map((cells) => ['empty', 'red', 'yellow'][cells[i]]);
    const move = view.legal.find((each) => each.fields.column === i + 1);
    const column = element('button', { disabled: !move, onclick: () => act(move) },
      ...discs.map((disc) => element('span', { className: `disc ${disc}` })));
    column.setAttribute('aria-label', `Column ${i + 1}, from the bottom: ${discs.join(', ')}`);
    return column;
  });
}

function worldTables({ world, metrics }, names) {
  const pairs = (entries) => entries.map(([key, value]) => row(spell(key, names), spell(value, names)));
  const entities = world.entities.filter((each) => Object.keys(each.components).length).map((each) =>
    row(each.name || each.id, element('table', {}, ...pairs(Object.entries(each.components)))));
  return [
    ['Metrics', pairs(Object.entries(metrics))],
    ['Resources', pairs(Object.entries(world.resources))],
    ['Entities', entities],
    ...Object.entries(world.tables).map(([name, rows]) => [name, pairs(rows)]),
  ].filter(([, rows]) => rows.length).flatMap(([title, rows]) => [
    element('h2', {}, rows.length > 500 ? `${title} (the first 500 of ${rows.length})` : title),
    element('table', {}, ...rows.slice(0, 500)),
  ]);
}

function actionForms(model, act) {
  return model.actions.map((action) => {
    const form = element('form', {}, element('button', {}, action.name), ...action.fields.map((each) => control(each)));
    form.onsubmit = (event) => {
      event.preventDefault();
      try {
        act({ action: action.name, fields: valuesIn(form, action.fields) });
      } catch (error) {
        complain(error.message);
      }
    };
    return form;
  });
}

// A match

class Seat {
  constructor(models, match, token) {
    Object.assign(this, { models, token, path: `v1/matches/${encodeURIComponent(match)}` });
    Object.assign(this, { seen: 0, unlisted: [], unanswered: new Map(), pause: 250, view: null });
    setInterval(() => this.showClock(), 500);
    this.connect();
  }

  connect() {
    const url = new URL(`${this.path}/stream?numbers=exact&since=${this.seen}`, location);
    url.protocol = url.protocol.replace('http', 'ws');
    this.socket = new WebSocket(url, this.token ? ['takt', `bearer.${this.token}`] : ['takt']);
    this.socket.onmessage = (event) => this.take(JSON.parse(event.data));
    this.socket.onopen = () => {
      byId('connection').textContent = '';
      this.unanswered.forEach((message) => this.socket.send(message));
    };
    this.socket.onclose = () => {
      byId('connection').textContent = 'Connecting again…';
      this.pause = Math.min(this.pause * 1.5, 5000);
      setTimeout(() => this.connect(), this.pause * (0.5 + Math.random()));
    };
  }

  // Its id makes it safe to send again, however the connection broke.
  act({ action, fields }) {
    const id = crypto.getRandomValues(new Uint32Array(3)).join('-');
    this.unanswered.set(id, JSON.stringify({ id, action, fields }));
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(this.unanswered.get(id));
    document.querySelectorAll('#board button, #legal button').forEach((button) => { button.disabled = true; });
  }

  take(message) {
    if (message.type === 'events') {
      this.seen = message.tick;
      this.unlisted.push(...message.events);
      return;
    }
    if (message.type === 'view') {
      this.pause = 250;
      this.view = message;
    } else {
      this.unanswered.delete(message.id);
      complain(message.error || message.reason);
    }
    if (this.view && !(message.accepted && message.tick > this.view.tick)) this.show();
  }

  show() {
    const { view } = this;
    const act = (move) => this.act(move);
    const names = new Map(view.world.entities.map((each) => [each.id, each.name]));
    const hasBoard = view.model === 'connect4' && 'Board' in view.world.resources;
    document.title = byId('title').textContent = `${view.model}: ${view.you ? `you are ${view.you}` : 'watching'}`;
    byId('status').textContent = statusOf(view, names);
    Object.assign(byId('replay'), { hidden: !view.over, href: `${this.path}/replay`, download: `${view.id}.takt` });
    if (hasBoard) {
      const focused = [...byId('board').children].indexOf(document.activeElement);
      byId('board').replaceChildren(...connect4Board(view, act));
      if (focused >= 0) byId('board').children[focused].focus();
    } else {
      byId('legal').replaceChildren(...view.legal.slice(0, 200).map((move) =>
        element('button', { onclick: () => act(move) }, `${move.action} ${spell(move.fields, names)}`)));
      byId('world').replaceChildren(...worldTables(view, names));
    }
    if (!hasBoard && view.you && !byId('forms').children.length) {
      const forms = actionForms(this.models.find((model) => model.name === view.model), act);
      byId('forms').append(element('details', { open: !view.legal.length }, element('summary', {}, 'Any action'), ...forms));
    }
    byId('forms').hidden = view.over;
    for (const { event, fields } of this.unlisted.splice(0).slice(-500)) {
      byId('events').prepend(element('li', {}, `${event} ${spell(fields, names)}`));
    }
    byId('match').hidden = false;
  }

  showClock() {
    const deadline = this.view && this.view.deadline;
    byId('clock').textContent = deadline ? `${Math.max(0, Math.ceil((deadline - Date.now()) / 1000))} s left` : '';
  }
}

async function start() {
  const link = new URLSearchParams(location.hash.slice(1));
  const { models } = await request('v1/models?numbers=exact');
  if (!link.has('match')) return showLobby(models);
  // A WebSocket that is refused does not say why.
  const token = link.get('token');
  await request(`v1/matches/${encodeURIComponent(link.get('match'))}`, token);
  return new Seat(models, link.get('match'), token);
}

addEventListener('hashchange', () => location.reload());
start().catch((error) => complain(error.message));
