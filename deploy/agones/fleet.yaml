# Servers of one core each. docs/fleet.md says how to make the two secrets.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: aggro
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      container: aggro
      ports:
        - name: quic
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 4433
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      # The server sets each count, and each capacity from its own limits.
      counters:
        rooms:
          count: 0
          capacity: 50
        players:
          count: 0
          capacity: 400
      template:
        spec:
          # Longer than the drain, so that the server ends its own rooms.
          terminationGracePeriodSeconds: 630
          securityContext:
            fsGroup: 65534
          containers:
            - name: aggro
              # Push the Dockerfile's image to your registry, and name it here.
              image: registry.example/aggro:0.1.0
              env:
                - { name: AGGRO_THREADS, value: "1" }
                - { name: AGGRO_MAX_ROOMS, value: "50" }
                - { name: AGGRO_MAX_PLAYERS, value: "400" }
                - { name: AGGRO_DRAIN_SECONDS, value: "600" }
                - { name: AGGRO_JOIN_CREATES_ROOM, value: "false" }
                - { name: AGGRO_TOKEN_KEYS, value: /secrets/token-keys }
                - { name: AGGRO_ADMIN_TOKEN_FILE, value: /secrets/admin/token }
              resources:
                requests: { cpu: "1", memory: 256Mi }
                # No CPU limit: being throttled for part of each period would stall every room.
                limits: { memory: 1Gi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - { name: state, mountPath: /state }
                - { name: token-keys, mountPath: /secrets/token-keys, readOnly: true }
                - { name: admin, mountPath: /secrets/admin, readOnly: true }
          volumes:
            - name: state
              emptyDir: {}
            - name: token-keys
              secret: { secretName: aggro-token-keys }
            - name: admin
              secret: { secretName: aggro-admin }
