// An engine's parts, which only record what is done to them.

using System;
using System.Collections.Generic;
using Aggro;
using Aggro.Hosting;

sealed class View
{
    public string? Name;
    public Vec3 Position;
}

sealed class Scene : IScene<View>
{
    public readonly HashSet<View> Live = new();
    /// <summary>A kind for which there is no object.</summary>
    public string? Undrawn;
    /// <summary>If set, the object for everything, so that the scene itself makes no garbage.</summary>
    public View? Only;
    public int Refused, Despawned;

    public View? Spawn(string kind, in Figure figure) => Make(kind);
    public View? Spawn(string projectile, in Shot shot) => Make(projectile);
    public View? Spawn(string kind, in Zone zone) => Make(kind);
    public void Show(View view, Client client, in Figure figure) => view.Position = figure.Position;
    public void Show(View view, in Shot shot) => view.Position = shot.Position;
    public void Show(View view, in Zone zone) => view.Position = zone.Centre;

    public void Despawn(View view)
    {
        Program.Hold(view == Only || Live.Remove(view), "an object was removed twice");
        Despawned++;
    }

    View? Make(string name)
    {
        if (name == Undrawn) Refused++;
        if (name == Undrawn || Only != null) return Only;
        var view = new View { Name = name };
        Live.Add(view);
        return view;
    }
}

sealed class Animator : IAnimator
{
    public List<string>? Calls = new();
    /// <summary>A motion for which there is no clip.</summary>
    public string? Missing;
    public float Progress, Aim, Pitch;
    public Vec3 Velocity;

    public bool PlayMotion(string motion, float progress)
    {
        Calls?.Add(motion);
        return motion != Missing;
    }

    public void Seek(float progress) => Progress = progress;
    public void PlayLocomotion(bool isFlying) => Calls?.Add(isFlying ? "flight" : "locomotion");
    public void SetVelocity(Vec3 velocity) => Velocity = velocity;
    public void SetAim(float yaw, float pitch) => (Aim, Pitch) = (yaw, pitch);
}

sealed class Model : IParts
{
    public readonly List<string> Calls = new();

    public void Show(string name, in Hurtbox part, bool isNews) =>
        Calls.Add(name + (part.Severed ? "-severed" : part.Broken ? "-broken" : "") + (isNews ? "!" : ""));
}

sealed class Character : ICharacter
{
    /// <summary>A wall that only the engine knows of.</summary>
    public float WallX = float.PositiveInfinity;
    public float Haste = 1;
    public int Teleports;
    /// <summary>Called after each step.</summary>
    public Action<CharacterTick>? Stepped;

    public Vec3 Feet { get; private set; }
    public float Facing { get; private set; }

    public void Step(in CharacterTick tick)
    {
        Feet = new Vec3(MathF.Min(Feet.X + Haste * tick.Move.X, WallX), Feet.Y + tick.Move.Y, Feet.Z + Haste * tick.Move.Z);
        Facing = tick.Facing;
        Stepped?.Invoke(tick);
    }

    public void Teleport(Vec3 feet, float facing) => (Feet, Facing, Teleports) = (feet, facing, Teleports + 1);
}
