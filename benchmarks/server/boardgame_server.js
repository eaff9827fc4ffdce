// Connect Four on boardgame.io, with its default store, which is in memory.

const { INVALID_MOVE } = require('boardgame.io/core');
const { Origins, Server } = require('boardgame.io/server');

function makesFour(rows, row, column) {
  const run = (up, across) => {
    let count = 0;
    while ((rows[row + (count + 1) * up] || [])[column + (count + 1) * across] === rows[row][column]) count += 1;
    return count;
  };
  return [[0, 1], [1, 0], [1, 1], [1, -1]].some(([up, across]) => run(up, across) + run(-up, -across) >= 3);
}

function drop({ G, playerID, events }, column) {
  const row = G.rows.findIndex((cells) => cells[column - 1] === 0);
  if (row < 0) return INVALID_MOVE;
  G.rows[row][column - 1] = Number(playerID) + 1;
  if (makesFour(G.rows, row, column - 1)) events.endGame({ winner: playerID });
  else if (!G.rows[5].includes(0)) events.endGame({ draw: true });
  return undefined;
}

const game = {
  name: 'connect4',
  setup: () => ({ rows: Array.from({ length: 6 }, () => Array(7).fill(0)) }),
  turn: { maxMoves: 1 },
  moves: { drop },
  disableUndo: true,
};

Server({ games: [game], origins: [Origins.LOCALHOST] }).run({ port: 0 }).then(({ appServer }) => {
  console.log(`listening on http://127.0.0.1:${appServer.address().port}/`);
});
