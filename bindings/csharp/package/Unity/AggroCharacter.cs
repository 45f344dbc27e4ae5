using Aggro.Hosting;
using UnityEngine;

namespace Aggro.Unity
{
    /// <summary>
    /// This client's player. A script sets <see cref="Travel"/> and calls <see cref="Press"/>. With a
    /// CharacterController on the object, Unity's colliders and gravity act on the player; without one,
    /// the pack's level does. The object's origin is its feet. Derive from it to move in your own way.
    /// </summary>
    [AddComponentMenu("Aggro/Aggro Character"), DisallowMultipleComponent]
    public class AggroCharacter : MonoBehaviour, ICharacter
    {
        public AggroRunner runner;
        [Tooltip("With a CharacterController, a child to draw between ticks, so that it is smooth at any frame rate.")]
        public Transform model;
        [Tooltip("With a CharacterController, in metres a second each second.")]
        public float gravity = 20;
        [Tooltip("Seconds for which a press waits for the player to be free.")]
        public float buffer = 0.2f;

        /// <summary>The stick, along the level's x and z. A length of one is top speed.</summary>
        public Vector2 Travel { get; set; }
        /// <summary>The yaw to turn to in degrees, as for a lock-on, or null to face the travel.</summary>
        public float? Face { get; set; }
        /// <summary>A point to shoot at, such as that under the crosshair, or null to shoot level along the facing.</summary>
        public Vector3? AimPoint { get; set; }
        /// <summary>Whether the button of the latest move is still down, which keeps a charge going.</summary>
        public bool Holding { get; set; }
        /// <summary>Metres a second upwards, with a CharacterController. Set it to jump.</summary>
        public float VerticalSpeed { get; set; }

        protected const float TickSeconds = 1f / Client.TicksPerSecond;
        /// <summary>A downward speed that keeps the controller on the ground down a slope.</summary>
        const float Cling = -4;

        protected CharacterController Controller { get; private set; }

        readonly Submitter submitter = new();
        AggroFigure figure;
        FrameLoop loop;

        /// <summary>Begins a move of the player's class, such as "dodge", as soon as it can.</summary>
        public void Press(string move) => submitter.Press(move);

        /// <summary>Moves the CharacterController through one tick, at the pack's speeds.</summary>
        protected virtual void Step(in CharacterTick tick)
        {
            var stands = Controller.isGrounded && VerticalSpeed <= 0;
            VerticalSpeed = stands ? 0 : VerticalSpeed - gravity * TickSeconds;
            var (carry, rise) = ((Vector3)tick.Carry, (stands ? Cling : VerticalSpeed) * TickSeconds);
            // The platform's share is a move of its own, so that the last one ends on the ground.
            if (carry.sqrMagnitude > 0) Controller.Move(carry);
            Controller.Move(new Vector3(tick.Move.X - carry.x, rise, tick.Move.Z - carry.z));
            transform.rotation = AggroFigure.Rotation(tick.Facing);
        }

        protected virtual void OnEnable()
        {
            if (runner == null)
            {
                Debug.LogError("Aggro: give the character its runner", this);
                return;
            }
            (Controller, figure, loop) = (GetComponent<CharacterController>(), AggroFigure.On(gameObject), runner.Loop);
            loop.Ticking += Tick;
            loop.Drawing += Draw;
        }

        protected virtual void OnDisable()
        {
            if (loop == null) return;
            loop.Ticking -= Tick;
            loop.Drawing -= Draw;
        }

        void Tick(Client client)
        {
            (submitter.TravelX, submitter.TravelZ, submitter.Face) = (Travel.x, Travel.y, Face * Mathf.Deg2Rad);
            submitter.AimPoint = AimPoint is { } point ? point : (Vec3?)null;
            submitter.Holding = Holding;
            submitter.BufferTicks = (int)(buffer * Client.TicksPerSecond);
            submitter.Tick(client, Controller == null ? null : this);
        }

        void Draw(Client client)
        {
            if (!client.ReadMe(out var me)) return;
            if (Controller != null && model != null) model.SetPositionAndRotation(me.Position, AggroFigure.Rotation(me.Facing));
            figure.Show(client, me, moves: Controller == null);
        }

        Vec3 ICharacter.Feet => transform.position;

        float ICharacter.Facing => transform.eulerAngles.y * Mathf.Deg2Rad;

        void ICharacter.Step(in CharacterTick tick)
        {
            runner.MovePlatforms();
            Step(tick);
        }

        void ICharacter.Teleport(Vec3 feet, float facing)
        {
            // An enabled controller keeps a position of its own, and would go back to it.
            Controller.enabled = false;
            transform.SetPositionAndRotation(feet, AggroFigure.Rotation(facing));
            Controller.enabled = true;
            VerticalSpeed = 0;
        }
    }
}
