#nullable enable
using System;

namespace Aggro
{
    /// <summary>Whom a message is for. A player's <see cref="Body"/> converts to one.</summary>
    public readonly struct Recipient
    {
        internal readonly Native.Recipient Sort;
        internal readonly uint Player;

        Recipient(Native.Recipient sort, uint player) => (Sort, Player) = (sort, player);

        /// <summary>Every player and spectator in the room, the sender included.</summary>
        public static Recipient Everyone => new(Native.Recipient.Everyone, 0);

        /// <summary>The game's backend, which reads it among the room's events.</summary>
        public static Recipient Backend => new(Native.Recipient.Backend, 0);

        public static implicit operator Recipient(Body player) => player.Role == Role.Player
            ? new(Native.Recipient.Player, player.Id)
            : throw new ArgumentException($"a message cannot go to {player}, which is no player");
    }

    /// <summary>Why a message did not reach one of its recipients.</summary>
    public enum SendFailure : uint
    {
        None = 0,
        /// <summary>The recipient is not in the room.</summary>
        NotFound = 1,
        /// <summary>Too many messages were waiting for the recipient.</summary>
        Backlog = 2,
        /// <summary>The recipient left before acknowledging it. It may have arrived all the same.</summary>
        Left = 3,
        /// <summary>Play ended before the room acknowledged it. It may have arrived all the same.</summary>
        Ended = 4,
    }

    /// <summary>The bytes of a client's latest message. One array serves them all, so none makes garbage.</summary>
    internal sealed class Inbox
    {
        readonly byte[] bytes = new byte[Client.MaxMessageBytes];
        int length;

        /// <summary>Counts the messages, so that an event can tell whether the bytes are still its own.</summary>
        public ulong Serial { get; private set; }

        public void Take(ReadOnlySpan<byte> message)
        {
            message.CopyTo(bytes);
            (length, Serial) = (message.Length, Serial + 1);
        }

        public ReadOnlySpan<byte> Read(ulong serial) => serial == Serial
            ? bytes.AsSpan(0, length)
            : throw new InvalidOperationException("a later message has been polled; copy the data of one that you keep");
    }
}
