# Servers of one core each. docs/fleet.md says how to make the secrets.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: aggro
spec:
  replicas: 2
  scheduling: Packed
  # An update, or a scale-down, labels the allocated servers that are no longer wanted. The allocation
  # passes them over, and each hands its rooms on, or lets them finish, and then shuts down.
  allocationOverflow:
    labels:
      aggro.dev/retired: "true"
  template:
    metadata:
      labels:
        aggro.dev/retired: "false"
    spec:
      container: aggro
      # SIGTERM drains the server, so a node may be upgraded or scaled away under it.
      eviction:
        safe: Always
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
          # Longer than the drain, so that the server ends its own rooms, and within the ten minutes
          # that the cluster autoscaler allows.
          terminationGracePeriodSeconds: 570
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
                - { name: AGGRO_DRAIN_SECONDS, value: "540" }
                - { name: AGGRO_JOIN_CREATES_ROOM, value: "false" }
                - { name: AGGRO_TOKEN_KEYS, value: /secrets/token-keys }
                - { name: AGGRO_ADMIN_TOKEN_FILE, value: /secrets/admin/token }
                # With this secret, rooms move between servers. Without it they end with theirs.
                - name: AGGRO_STORE
                  valueFrom: { secretKeyRef: { name: aggro-store, key: url, optional: true } }
                - name: POD_IP
                  valueFrom: { fieldRef: { fieldPath: status.podIP } }
                - { name: AGGRO_ADVERTISE_ADMIN, value: "$(POD_IP):4480" }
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
