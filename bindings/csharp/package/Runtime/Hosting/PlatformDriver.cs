#nullable enable
using System;

namespace Aggro.Hosting
{
    /// <summary>Says where the engine's object for one platform belongs: the middle of its top.</summary>
    public sealed class PlatformDriver
    {
        readonly string name;

        /// <param name="name">The platform's name in the level.</param>
        public PlatformDriver(string name) => this.name = name;

        /// <summary>Where to draw it in this frame. Null until play starts, and if the level has no such platform.</summary>
        public Vec3? Drawn(Client client) => Find(client, client.ReadPlatforms())?.Position;

        /// <summary>Where its collider must be while a character moves through the next tick.</summary>
        public Vec3? AtNextTick(Client client) => Find(client, client.ReadLatestPlatforms()) is { Position: var at, Step: var step }
            ? new Vec3(at.X + step.X, at.Y + step.Y, at.Z + step.Z)
            : null;

        Platform? Find(Client client, ReadOnlySpan<Platform> platforms)
        {
            var id = 0u;
            foreach (var platform in platforms)
            {
                if (client.Name(Names.Platforms, ++id) == name) return platform;
            }
            return null;
        }
    }
}
