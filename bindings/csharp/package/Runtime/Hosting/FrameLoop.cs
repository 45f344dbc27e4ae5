#nullable enable
using System;

namespace Aggro.Hosting
{
    /// <summary>
    /// Owns a client, and runs the parts of each frame in order: update, <see cref="Ticking"/>,
    /// <see cref="Drawing"/>, events. A handler may stop the loop or start another client.
    /// </summary>
    public sealed class FrameLoop : IDisposable
    {
        /// <summary>The client, from <see cref="Start"/> until <see cref="Stop"/>.</summary>
        public Client? Client { get; private set; }
        public State State { get; private set; } = State.Ended;
        /// <summary>What play is waiting for: the sign to show, if any.</summary>
        public Waiting Waiting { get; private set; }

        /// <summary>The time to live the ticks that are due.</summary>
        public event Action<Client>? Ticking;
        /// <summary>The time to read figures.</summary>
        public event Action<Client>? Drawing;
        public event Action<FightEvent>? Happened;
        public event Action<State>? StateChanged;
        public event Action<Waiting>? WaitingChanged;
        /// <summary>Play has ended by itself. The client stays open, so that it can reconnect.</summary>
        public event Action<AggroException>? Ended;
        /// <summary>The client has been closed, so what was drawn from it should go.</summary>
        public event Action? Stopped;

        // The handlers of one event are called in a row, so a client that one of them stops must stay
        // usable by the rest. It is closed when the frame ends.
        Client? inFrame;
        /// <summary>The client whose state was last announced. A new one may be born ended.</summary>
        Client? told;

        /// <summary>Takes over a client, and closes the one before it.</summary>
        public void Start(Client client)
        {
            Stop();
            Client = client;
        }

        /// <summary>Leaves the room.</summary>
        public void Stop()
        {
            if (Client == null) return;
            var client = Client;
            (Client, State, Waiting) = (null, State.Ended, Waiting.Nothing);
            if (client != inFrame) Close(client);
        }

        public void Dispose() => Stop();

        /// <summary>Runs one rendered frame.</summary>
        public void Run(float seconds)
        {
            if (inFrame != null) throw new InvalidOperationException("a frame is already running");
            if (Client == null) return;
            var client = inFrame = Client;
            try
            {
                Run(client, seconds);
            }
            finally
            {
                inFrame = null;
                if (client != Client) Close(client);
            }
        }

        void Run(Client client, float seconds)
        {
            client.Update(seconds);
            Ticking?.Invoke(client);
            if (client == Client) Drawing?.Invoke(client);
            while (client == Client && client.PollEvent(out var next)) Happened?.Invoke(next);

            var frame = client.Frame;
            if (client == Client && frame.Waiting != Waiting)
            {
                Waiting = frame.Waiting;
                WaitingChanged?.Invoke(frame.Waiting);
            }
            if (client != Client || (frame.State == State && told == client)) return;
            (State, told) = (frame.State, client);
            StateChanged?.Invoke(frame.State);
            if (client == Client && client.Ending is { } ending) Ended?.Invoke(ending);
        }

        void Close(Client client)
        {
            client.Dispose();
            Stopped?.Invoke();
        }
    }
}
