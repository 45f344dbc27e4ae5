using System;
using System.Collections.Generic;
using Aggro.Hosting;
using UnityEngine;
using UnityEngine.Events;

namespace Aggro.Unity
{
    /// <summary>Keeps a prefab in the scene for each other player, enemy, projectile and zone.</summary>
    [AddComponentMenu("Aggro/Aggro Spawner"), RequireComponent(typeof(AggroRunner))]
    public sealed class AggroSpawner : MonoBehaviour, IScene<GameObject>
    {
        [Serializable]
        public sealed class Prefab
        {
            [Tooltip("A name in the pack. An empty one stands for every name that is not listed.")]
            public string name = "";
            public GameObject prefab;
        }

        [Tooltip("By kind.")]
        public List<Prefab> enemies = new();
        [Tooltip("The other players, by class.")]
        public List<Prefab> players = new();
        public List<Prefab> projectiles = new();
        [Tooltip("Make each 1 m across, as Unity's cylinder is. It is scaled along x and z to fit its zone.")]
        public List<Prefab> zones = new();
        [Tooltip("Seconds for which an object stays after it is no longer shown, as for a trail to fade.")]
        public float linger;

        public UnityEvent<GameObject> spawned = new(), despawned = new();

        readonly HashSet<string> missing = new();
        Spawner<GameObject> spawner;
        FrameLoop loop;

        /// <summary>The object of a body, such as the victim of an event, or null if it is not shown.</summary>
        public GameObject Find(Body body) => spawner?.Find(body);

        void OnEnable()
        {
            (spawner, loop) = (new Spawner<GameObject>(this), GetComponent<AggroRunner>().Loop);
            loop.Drawing += spawner.Draw;
            loop.Stopped += spawner.Clear;
        }

        void OnDisable()
        {
            loop.Drawing -= spawner.Draw;
            loop.Stopped -= spawner.Clear;
            spawner.Clear();
        }

        GameObject IScene<GameObject>.Spawn(string kind, in Figure figure)
        {
            var list = figure.Body.Role == Role.Player ? players : enemies;
            return Spawn(list, kind, figure.Position, AggroFigure.Rotation(figure.Facing));
        }

        GameObject IScene<GameObject>.Spawn(string projectile, in Shot shot) =>
            Spawn(projectiles, projectile, shot.Position, Heading(shot, Quaternion.identity));

        GameObject IScene<GameObject>.Spawn(string kind, in Zone zone) => Spawn(zones, kind, zone.Centre, Quaternion.identity);

        // In what follows, a view that the game has destroyed by itself compares equal to null.
        void IScene<GameObject>.Show(GameObject view, Client client, in Figure figure)
        {
            if (view != null) AggroFigure.On(view).Show(client, figure);
        }

        void IScene<GameObject>.Show(GameObject view, in Shot shot)
        {
            if (view != null) view.transform.SetPositionAndRotation(shot.Position, Heading(shot, view.transform.rotation));
        }

        void IScene<GameObject>.Show(GameObject view, in Zone zone)
        {
            if (view == null) return;
            view.transform.position = zone.Centre;
            view.transform.localScale = new Vector3(2 * zone.Radius, view.transform.localScale.y, 2 * zone.Radius);
            if (view.TryGetComponent(out AggroZone watcher)) watcher.Show(zone);
        }

        void IScene<GameObject>.Despawn(GameObject view)
        {
            if (view == null) return;
            despawned.Invoke(view);
            Destroy(view, linger);
        }

        GameObject Spawn(List<Prefab> list, string packName, Vector3 position, Quaternion rotation)
        {
            var entry = list.Find(it => it.name == packName) ?? list.Find(it => it.name == "");
            if (entry == null || entry.prefab == null)
            {
                if (missing.Add(packName)) Debug.LogWarning($"Aggro: \"{packName}\" has no prefab, so it is not drawn", this);
                return null;
            }
            var view = Instantiate(entry.prefab, position, rotation);
            spawned.Invoke(view);
            return view;
        }

        static Quaternion Heading(in Shot shot, Quaternion ifStill)
        {
            var path = (Vector3)shot.Position - (Vector3)shot.From;
            return path.sqrMagnitude > 1e-8f ? Quaternion.LookRotation(path) : ifStill;
        }
    }
}
