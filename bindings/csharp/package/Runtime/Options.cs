#nullable enable
using System;

namespace Aggro
{
    /// <summary>What online and solo play have in common. What is left out is the pack's default.</summary>
    public abstract class Entry
    {
        private protected Entry() { }

        public string? Name { get; set; }
        /// <summary>The encounter and the difficulty count only for a room that this join creates.</summary>
        public string? Encounter { get; set; }
        public string? Difficulty { get; set; }
        public string? Class { get; set; }
    }

    /// <summary>Where to play, and as whom.</summary>
    public sealed class Join : Entry
    {
        /// <param name="server">HOST:PORT.</param>
        public Join(string server) => Server = server;

        public string Server { get; }
        /// <summary>PEM text to trust. Without it, the server's must be from a public authority.</summary>
        public string? Certificate { get; set; }
        /// <summary>A join token from the game's backend. It names the room and the player.</summary>
        public string? Token { get; set; }
        public string? Room { get; set; }
        /// <summary>Whether to watch a room that is open, and not to play. A token can settle this too.</summary>
        public bool Spectator { get; set; }
        /// <summary>A folder in which downloaded packs are kept between runs.</summary>
        public string? CacheDir { get; set; }
        /// <summary>
        /// 32 random bytes that the game has stored, with which a player who has no token can take
        /// their place again after a crash.
        /// </summary>
        public byte[]? Secret { get; set; }
        /// <summary>How long to try for the first connection. Zero is 6 s.</summary>
        public TimeSpan ConnectFor { get; set; }
        /// <summary>How long to try for a new connection once one is lost. Zero is 30 s.</summary>
        public TimeSpan ReconnectFor { get; set; }
    }

    /// <summary>A fight for one, with no server.</summary>
    public sealed class SoloPlay : Entry
    {
        /// <param name="pack">A file from <c>aggro build</c>.</param>
        public SoloPlay(byte[] pack) => Pack = pack;

        public byte[] Pack { get; }
        /// <summary>The seed of the room's dice. Zero is a random one.</summary>
        public ulong Seed { get; set; }
    }
}
