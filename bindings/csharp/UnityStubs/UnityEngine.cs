// The members of Unity's scripting API that the package uses, so that it can be type-checked
// with no Unity. They do nothing. Before adding one, look up its declaration in Unity's reference.

using System;

namespace UnityEngine
{
    public struct Vector2 { public float x, y; public Vector2(float x, float y) => throw null; }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => throw null;
        public float sqrMagnitude => throw null;
        public static Vector3 operator -(Vector3 a, Vector3 b) => throw null;
    }

    public struct Quaternion
    {
        public static Quaternion identity => throw null;
        public static Quaternion Euler(float x, float y, float z) => throw null;
        public static Quaternion LookRotation(Vector3 forward) => throw null;
    }

    public struct Mathf
    {
        public const float Deg2Rad = (float)Math.PI / 180, Rad2Deg = 1 / Deg2Rad;
        public static float Max(float a, float b) => throw null;
        public static float Sqrt(float f) => throw null;
    }

    public class Object
    {
        public string name { get; set; }
        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object => throw null;
        public static void Destroy(Object obj, float t) => throw null;
    }

    public sealed class GameObject : Object
    {
        public Transform transform => throw null;
        public void SetActive(bool value) => throw null;
        public T AddComponent<T>() where T : Component => throw null;
        public bool TryGetComponent<T>(out T component) => throw null;
    }

    public class Component : Object
    {
        public GameObject gameObject => throw null;
        public Transform transform => throw null;
        public T GetComponent<T>() => throw null;
        public T GetComponentInChildren<T>() => throw null;
    }

    public class Behaviour : Component { }

    public class MonoBehaviour : Behaviour { }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Vector3 eulerAngles { get; set; }
        public Vector3 localScale { get; set; }
        public Vector3 lossyScale => throw null;
        public Quaternion rotation { get; set; }
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => throw null;
    }

    public class Collider : Component { public bool enabled { get; set; } }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }
        public float radius { get; set; }
        public float height { get; set; }
    }

    public class Physics { public static void SyncTransforms() => throw null; }

    public enum CollisionFlags { None }

    public class CharacterController : Collider
    {
        public bool isGrounded => throw null;
        public CollisionFlags Move(Vector3 motion) => throw null;
    }

    public enum AnimatorControllerParameterType { Float = 1 }

    public class AnimatorControllerParameter
    {
        public string name => throw null;
        public AnimatorControllerParameterType type { get; set; }
    }

    public class Animator : Behaviour
    {
        public bool applyRootMotion { get; set; }
        public bool isInitialized => throw null;
        public AnimatorControllerParameter[] parameters => throw null;
        public static int StringToHash(string name) => throw null;
        public bool HasState(int layerIndex, int stateID) => throw null;
        public void Play(int stateNameHash, int layer, float normalizedTime) => throw null;
        public void CrossFadeInFixedTime(int stateHashName, float fixedTransitionDuration, int layer) => throw null;
        public void SetFloat(string name, float value) => throw null;
    }

    public class TextAsset : Object
    {
        public byte[] bytes => throw null;
        public string text => throw null;
    }

    public class Application
    {
        public static bool runInBackground { get; set; }
        public static string temporaryCachePath => throw null;
    }

    public class Time { public static float deltaTime => throw null; }

    public class Debug
    {
        public static void LogWarning(object message, Object context) => throw null;
        public static void LogError(object message, Object context) => throw null;
    }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }

    [AttributeUsage(AttributeTargets.Class)]
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }

    [AttributeUsage(AttributeTargets.Class, Inherited = false)]
    public sealed class DisallowMultipleComponent : Attribute { }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }

    [AttributeUsage(AttributeTargets.Field, AllowMultiple = true)]
    public class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }

    [AttributeUsage(AttributeTargets.Field)]
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
}

namespace UnityEngine.Events
{
    public class UnityEvent { public void Invoke() => throw null; }

    public class UnityEvent<T0> { public void Invoke(T0 arg0) => throw null; }

    public class UnityEvent<T0, T1> { public void Invoke(T0 arg0, T1 arg1) => throw null; }
}
