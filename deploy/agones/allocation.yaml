# Finds a server for one room of four: one that is in use and has space, or else a ready one.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: aggro
        agones.dev/sdk-open: "true"
        aggro.dev/retired: "false"
      counters:
        rooms: { minAvailable: 1 }
        players: { minAvailable: 4 }
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: aggro
        agones.dev/sdk-open: "true"
        aggro.dev/retired: "false"
  # The fullest first, so that the others can empty.
  priorities:
    - { type: Counter, key: rooms, order: Ascending }
  counters:
    rooms: { action: Increment, amount: 1 }
    players: { action: Increment, amount: 4 }
