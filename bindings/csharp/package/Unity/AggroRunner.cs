using System;
using Aggro.Hosting;
using UnityEngine;
using UnityEngine.Events;

namespace Aggro.Unity
{
    /// <summary>
    /// The scene's client, for solo or online play. It runs after ordinary scripts' Update, so it has
    /// this frame's input, and before animation and LateUpdate, so a camera has this frame's figures.
    /// </summary>
    [AddComponentMenu("Aggro/Aggro Runner"), DefaultExecutionOrder(100), DisallowMultipleComponent]
    public sealed class AggroRunner : MonoBehaviour
    {
        public enum StartMode { Solo, Online, FromScript }

        public StartMode onStart = StartMode.Solo;
        [Tooltip("Fields that are left empty take the pack's or the server's default.")]
        public string playerName = "";
        public string playerClass = "", encounter = "", difficulty = "";

        [Header("Solo"), Tooltip("A file from `aggro build`, named to end in .bytes.")]
        public TextAsset pack;

        [Header("Online"), Tooltip("HOST:PORT.")]
        public string server = "127.0.0.1:4433";
        [Tooltip("The server's cert.pem, renamed to end in .txt. Not needed if a public authority issued it.")]
        public TextAsset certificate;
        public string room = "";
        [Tooltip("Watch a room that is open, and do not play.")]
        public bool spectator;

        [Header("Events")]
        public UnityEvent<State> stateChanged = new();
        [Tooltip("What play is waiting for. Show a \"connection lost\" sign for Server.")]
        public UnityEvent<Waiting> waitingChanged = new();
        [Tooltip("Play has ended or could not start, with a sentence for the player.")]
        public UnityEvent<string> ended = new();
        public UnityEvent won = new(), wiped = new();
        [Tooltip("Whether to make a string of each message for the next event. Turn it off if messages are not text.")]
        public bool textMessages = true;
        [Tooltip("The game's own message, with its sender. Show it with rich text off. Scripts get its bytes from Loop.")]
        public UnityEvent<Body, string> messageArrived = new();

        /// <summary>The frame's parts and every event of the fight, for scripts to subscribe to.</summary>
        public FrameLoop Loop { get; } = new();
        /// <summary>The client, or null while none is open.</summary>
        public Client Client => Loop.Client;

        /// <summary>A character is about to move through one tick, so the platforms must go first.</summary>
        internal event Action<Client> Stepping;

        internal void MovePlatforms()
        {
            if (Stepping == null || Client == null) return;
            Stepping(Client);
            Physics.SyncTransforms();
        }

        /// <summary>Starts solo play from the inspector's settings.</summary>
        public void PlaySolo()
        {
            if (pack == null) End("the runner has no pack; give it a file from `aggro build`");
            else Play(Fill(new SoloPlay(pack.bytes)));
        }

        /// <summary>Joins from the inspector's settings.</summary>
        public void Connect() => Connect(MakeJoin());

        /// <summary>The inspector's settings, for a script to add a token to.</summary>
        public Join MakeJoin() => Fill(new Join(server)
        {
            Certificate = certificate == null ? null : certificate.text,
            Room = OrNull(room),
            Spectator = spectator,
            CacheDir = System.IO.Path.Combine(Application.temporaryCachePath, "aggro"),
        });

        public void Play(SoloPlay play) => Open(() => Client.Solo(play));

        /// <summary>The solo fight as bytes to store. It throws if there is no solo fight.</summary>
        public byte[] Save() => (Client ?? throw new InvalidOperationException("there is no fight to save")).Save();

        /// <summary>
        /// Goes on from a save with the inspector's pack, and logs what a patch has taken from it. A save that
        /// is refused throws an <see cref="AggroException"/>, and any fight goes on.
        /// </summary>
        public void Load(byte[] save)
        {
            if (pack == null) throw new InvalidOperationException("the runner has no pack");
            Loop.Start(Client.Load(pack.bytes, save));
            foreach (var note in Client.LoadNotes) Debug.LogWarning($"Aggro: {note}", this);
        }

        public void Connect(Join join)
        {
            // A player whose game stops when its window loses focus would stall.
            Application.runInBackground = true;
            Open(() => Client.Connect(join));
        }

        /// <summary>Sends text to everyone in the room. False means that it was not sent, and may be later.</summary>
        public bool Say(string text) => Client != null && Client.TrySend(Recipient.Everyone, text, out _);

        /// <summary>Leaves the room.</summary>
        public void Leave() => Loop.Stop();

        void Awake()
        {
            Loop.StateChanged += state => stateChanged.Invoke(state);
            Loop.WaitingChanged += waiting => waitingChanged.Invoke(waiting);
            Loop.Ended += ending => End(ending.Message);
            Loop.Happened += next =>
            {
                if (next.Kind == EventKind.Won) won.Invoke();
                if (next.Kind == EventKind.Wiped) wiped.Invoke();
                if (next.Kind == EventKind.Message && textMessages) messageArrived.Invoke(next.Body, next.DataAsText());
            };
        }

        void Start()
        {
            if (Client != null) return;
            if (onStart == StartMode.Solo) PlaySolo();
            if (onStart == StartMode.Online) Connect();
        }

        // Solo play follows Time.timeScale. Online play keeps real time, whatever it is given.
        void Update() => Loop.Run(Time.deltaTime);

        // Unity also calls this before it reloads scripts, which would otherwise leak the client.
        void OnDisable() => Leave();

        void Open(Func<Client> open)
        {
            Leave();
            try
            {
                Loop.Start(open());
            }
            catch (AggroException refusal)
            {
                End(refusal.Message);
            }
        }

        void End(string reason)
        {
            Debug.LogWarning($"Aggro: {reason}", this);
            ended.Invoke(reason);
        }

        T Fill<T>(T entry) where T : Entry
        {
            (entry.Name, entry.Class) = (OrNull(playerName), OrNull(playerClass));
            (entry.Encounter, entry.Difficulty) = (OrNull(encounter), OrNull(difficulty));
            return entry;
        }

        static string OrNull(string text) => string.IsNullOrEmpty(text) ? null : text;
    }
}
