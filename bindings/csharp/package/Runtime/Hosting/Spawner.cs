#nullable enable
using System;
using System.Collections.Generic;

namespace Aggro.Hosting
{
    /// <summary>An engine's objects, of type <typeparamref name="T"/>, as a <see cref="Spawner{T}"/> uses them.</summary>
    public interface IScene<T> where T : class
    {
        /// <summary>Makes the object for another player or an enemy. Null leaves the body undrawn.</summary>
        T? Spawn(string kind, in Figure figure);
        /// <summary>Makes the object for a projectile. Null leaves it undrawn.</summary>
        T? Spawn(string projectile, in Shot shot);
        /// <summary>Makes the object for a zone. Null leaves it undrawn.</summary>
        T? Spawn(string kind, in Zone zone);
        void Show(T view, Client client, in Figure figure);
        void Show(T view, in Shot shot);
        void Show(T view, in Zone zone);
        void Despawn(T view);
    }

    /// <summary>
    /// Keeps one object for each other player, enemy, projectile and zone that a client shows. A player who
    /// changes class gets a new one.
    /// </summary>
    public sealed class Spawner<T> where T : class
    {
        readonly IScene<T> scene;
        readonly Views<Body> figures = new();
        readonly Views<Attack> shots = new(), zones = new();

        public Spawner(IScene<T> scene) => this.scene = scene;

        /// <summary>The object of a body that is shown, such as the victim of an event.</summary>
        public T? Find(Body body) => figures.Find(body);

        /// <summary>Makes, moves and removes objects to match this frame.</summary>
        public void Draw(Client client)
        {
            foreach (var player in client.ReadPlayers()) Draw(client, player);
            foreach (var enemy in client.ReadEnemies()) Draw(client, enemy);
            foreach (var shot in client.ReadShots())
            {
                if (!shots.Keep(shot.Attack, shot.Projectile, scene, out var view))
                {
                    view = scene.Spawn(client.Name(Names.Projectiles, shot.Projectile) ?? "", shot);
                    shots.Add(shot.Attack, shot.Projectile, view);
                }
                if (view != null) scene.Show(view, shot);
            }
            foreach (var zone in client.ReadZones())
            {
                if (!zones.Keep(zone.Attack, zone.Kind, scene, out var view))
                {
                    view = scene.Spawn(client.Name(Names.Zones, zone.Kind) ?? "", zone);
                    zones.Add(zone.Attack, zone.Kind, view);
                }
                if (view != null) scene.Show(view, zone);
            }
            Sweep();
        }

        /// <summary>Removes every object. Call it between clients, since each room counts its ids anew.</summary>
        public void Clear()
        {
            // The first sweep spares what a frame that was cut short had kept.
            Sweep();
            Sweep();
        }

        void Draw(Client client, in Figure figure)
        {
            if (!figures.Keep(figure.Body, figure.Kind, scene, out var view))
            {
                view = scene.Spawn(client.KindName(figure) ?? "", figure);
                figures.Add(figure.Body, figure.Kind, view);
            }
            if (view != null) scene.Show(view, client, figure);
        }

        void Sweep()
        {
            figures.Sweep(scene);
            shots.Sweep(scene);
            zones.Sweep(scene);
        }

        /// <summary>Objects by key, each with its kind and the last frame in which it was shown.</summary>
        sealed class Views<TKey> where TKey : struct, IEquatable<TKey>
        {
            readonly Dictionary<TKey, (T? View, uint Kind, uint Frame)> all = new(256);
            readonly List<TKey> gone = new(256);
            uint frame;

            public T? Find(TKey key) => all.TryGetValue(key, out var entry) ? entry.View : null;

            public void Add(TKey key, uint kind, T? view) => all[key] = (view, kind, frame);

            /// <summary>Marks an object as shown. False if there is none, or it was of another kind and is removed.</summary>
            public bool Keep(TKey key, uint kind, IScene<T> scene, out T? view)
            {
                var isKept = all.TryGetValue(key, out var entry) && entry.Kind == kind;
                view = isKept ? entry.View : null;
                if (isKept) Add(key, kind, view);
                else Remove(key, scene);
                return isKept;
            }

            void Remove(TKey key, IScene<T> scene)
            {
                if (all.Remove(key, out var entry) && entry.View != null) scene.Despawn(entry.View);
            }

            public void Sweep(IScene<T> scene)
            {
                gone.Clear();
                foreach (var pair in all)
                {
                    if (pair.Value.Frame != frame) gone.Add(pair.Key);
                }
                frame++;
                for (var at = 0; at < gone.Count; at++) Remove(gone[at], scene);
            }
        }
    }
}
