# Hosts called outrider-0, outrider-1 and so on. They dial the hub, so nothing reaches them and they need no ports.
# Each takes the key of its own name from the Secret outrider-invitations: see docs/service.md.
#
# Agents die with their pod. Their sessions stay on the volume, and the next prompt resumes each.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: outrider
spec:
  serviceName: outrider
  replicas: 2
  podManagementPolicy: Parallel
  updateStrategy:
    type: OnDelete # a rolling update would end agents in the middle of their turns
  selector:
    matchLabels:
      app.kubernetes.io/name: outrider
  template:
    metadata:
      labels:
        app.kubernetes.io/name: outrider
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: host
          image: outrider # where you pushed the image of deploy/Containerfile
          args: [/etc/outrider/invitation]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          resources:
            requests:
              cpu: 500m
              memory: 2Gi
          # No liveness probe: a restart of a busy host would end its agents.
          readinessProbe:
            exec:
              command: [outrider, ready] # the host listens on loopback only, so an httpGet would not reach it
            periodSeconds: 30
            timeoutSeconds: 10
          volumeMounts:
            - name: home
              mountPath: /home/outrider
            - name: invitations
              mountPath: /etc/outrider/invitation
              subPathExpr: $(POD_NAME) # so that no agent can read another pod's
              readOnly: true
      volumes:
        - name: invitations
          secret:
            secretName: outrider-invitations
            optional: true
  volumeClaimTemplates:
    - metadata:
        name: home
      spec:
        accessModes: [ReadWriteOnce] # a block device: SQLite must not be on a network file system
        resources:
          requests:
            storage: 20Gi
