# Keeps places free for 50 more rooms, on 2 to 100 servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: aggro
spec:
  fleetName: aggro
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 50
      minCapacity: 100
      maxCapacity: 5000
